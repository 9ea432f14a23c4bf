package dev.mutarank.connectors.kserve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.schemas.BadRecordException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PayloadsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{'inputs':[{'name':'x','shape':[2,2],'data':[1,2,3,4]}]}|{'model_version':'7','outputs':[{'datatype':'INT64','data':[0,1]},{'datatype':'FP32','data':[[0.9,0.1],[0.3,0.7]]}]}|{'a':3,'b':4,'id':'e/1','prediction':[0.3,0.7],'modelVersion':'7'}",
        "{'inputs':[{'name':'b','shape':[2],'data':['x','y']},{'name':'id','shape':[2,1],'data':[8,9]}]}|{'outputs':[{'datatype':'BYTES','data':['no','yes']}]}|{'b':'y','id':9,'prediction':'yes'}",
        "{'instances':[[1,2],[3,4]]}|{'predictions':[0.25,0.5]}|{'a':3,'b':4,'id':'e/1','prediction':0.5}",
        "{'instances':[{'a':1},{'a':2}]}|{'predictions':[0,1]}|{'a':2,'id':'e/1','prediction':1}"
      })
  void splitsABatchIntoRowsWithTheirPredictions(String request, String response, String second) {
    assertThat(inputs(request, response)).hasSize(2).last().isEqualTo(json(second));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{}|{}|no rows",
        "{'inputs':[{'shape':[2000000000,2],'data':[]}]}|{}|no rows",
        "{'inputs':[{'shape':[2,2],'data':[1,2,3]}]}|{}|does not fill",
        "{'instances':[[1,2,3]]}|{}|3 cells for 2",
        "{'instances':[[1,2]]}|{'predictions':[]}|one prediction per row"
      })
  void namesWhatIsWrong(String request, String response, String cause) {
    assertThatThrownBy(() -> inputs(request, response))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining(cause);
  }

  private static List<ObjectNode> inputs(String request, String response) {
    return new Payloads(List.of("a", "b"), "")
        .inputs("e", json(request), Optional.of(json(response)));
  }

  private static ObjectNode json(String text) {
    return Json.object(text.replace('\'', '"'), "");
  }
}
