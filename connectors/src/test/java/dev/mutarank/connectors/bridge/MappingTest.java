package dev.mutarank.connectors.bridge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.archive.Json;
import dev.mutarank.schemas.BadRecordException;
import dev.mutarank.streams.kafka.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MappingTest {
  private static final String ORDER =
      "{'no':7,'buyer':{'age':30,'mail':'a@b'},'tags':['new','gift'],'p':[0.9,0.1],'v1.2':true}";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{}|{'id':'key'}",
        "{'id':'no','prediction':'p'}|{'id':7,'prediction':[0.9,0.1]}",
        "{'fields':{'years':'buyer.age','tag':'tags.1'}}|{'id':'key','years':30,'tag':'gift'}",
        "{'fields':{'dotted':'/v1.2'}}|{'id':'key','dotted':true}",
        "{'fields':{'gap':'buyer.town'},'prediction':'none'}|{'id':'key'}",
        "{'all':'buyer'}|{'id':'key','age':30,'mail':'a@b'}",
        "{'all':'buyer','fields':{'age':'no'}}|{'id':'key','age':7,'mail':'a@b'}",
        "{'all':'buyer','drop':['buyer.mail','not.there']}|{'id':'key','age':30}",
        "{'all':'','drop':['buyer','tags','p','/v1.2']}|{'id':'key','no':7}",
        "{'fields':{'mail':'buyer.mail'},'drop':['buyer']}|{'id':'key'}",
        "{'fields':{'tags':'tags'},'drop':['tags.0','tags.5']}|{'id':'key','tags':[null,'gift']}"
      })
  void onlyWhatTheMappingNamesIsPassedOn(String mapping, String expected) {
    assertThat(mapping(mapping).apply(json(ORDER), "key")).isEqualTo(json(expected));
  }

  @Test
  void aMappingWithALabelIsForLabels() {
    Mapping labels = mapping("{'label':'verdict','author':'by'}");

    assertThat(labels.target()).isEqualTo(Topic.LABELS);
    assertThat(labels.apply(json("{'verdict':'fraud','by':'ann','note':'x'}"), "7"))
        .isEqualTo(json("{'id':'7','label':'fraud','author':'ann'}"));
    assertThat(mapping("{'prediction':'verdict'}").target()).isEqualTo(Topic.INPUTS);
  }

  @Test
  void aKeyThatIsNoTextMattersOnlyWhereItWouldBeTheId() {
    String binary = "\0\0\0\7";

    assertThatThrownBy(() -> mapping("{}").apply(json(ORDER), binary))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContaining("the key is not text");
    assertThat(mapping("{'id':'no'}").apply(json(ORDER), binary)).isEqualTo(json("{'id':7}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{'id':'a.b'}|{}|key|/a/b",
        "{'id':'a'}|{'a':null}|key|/a",
        "{'id':'a'}|{'a':' '}|key|/a",
        "{'id':'a'}|{'a':{'b':1}}|key|/a",
        "{'id':'a','all':''}|{'id':'other'}|key|/a",
        "{}|{'id':'other'}|\"\"|its key"
      })
  void aRecordWithoutAnIdIsRefused(String mapping, String record, String key, String place) {
    assertThatThrownBy(() -> mapping(mapping).apply(json(record), key))
        .isInstanceOf(BadRecordException.class)
        .hasMessageContainingAll("has no id", place);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "{'feilds':{}}|'feilds' is not understood",
        "{'fields':['a']}|'fields' is not understood",
        "{'drop':'a'}|'drop' is not understood",
        "{'drop':['']}|a path under drop is empty",
        "{'id':3}|'3' is no path",
        "{'fields':{'a':null}}|'null' is no path",
        "['id']|not an object",
        "id: no|not valid JSON"
      })
  void aWrongMappingIsNamedWithItsFile(String mapping, String cause, @TempDir Path folder)
      throws IOException {
    Path file = Files.writeString(folder.resolve("map.json"), mapping.replace('\'', '"'));

    assertThatThrownBy(() -> Mapping.read(file))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll(file.toString(), cause);
  }

  @Test
  void aFileMayStartWithAByteOrderMark(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("map.json"), "\uFEFF{\"id\":\"no\"}");

    assertThat(Mapping.read(file).apply(json(ORDER), "")).isEqualTo(json("{'id':7}"));
  }

  @Test
  void aMissingFileIsNamed(@TempDir Path folder) {
    assertThatThrownBy(() -> Mapping.read(folder.resolve("none.json")))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("none.json");
  }

  /**
   * The names hold the characters that a JSON pointer escapes, and digits that look like places.
   */
  @Property(tries = 200, seed = "1")
  void aDottedPathFindsItsValueUnlessAnyPartOfItIsDropped(
      @ForAll @Size(min = 1, max = 4)
          List<@Chars({'a', '0', '1', '~', '/', ' '}) @StringLength(min = 1, max = 3) String> steps,
      @ForAll int cut) {
    // A path that starts with a slash would be a pointer, so each name starts otherwise.
    List<String> names = steps.stream().map(step -> step.replaceFirst("^/", "a/")).toList();
    ObjectNode record = json("{}");
    ObjectNode parent = record;
    for (String name : names.subList(0, names.size() - 1)) {
      parent = parent.putObject(name);
    }
    parent.put(names.get(names.size() - 1), "secret");
    String fields = "'fields':{'x':'" + String.join(".", names) + "'}";
    String dropped = String.join(".", names.subList(0, 1 + Math.floorMod(cut, names.size())));

    assertThat(mapping("{" + fields + "}").apply(record, "key"))
        .isEqualTo(json("{'id':'key','x':'secret'}"));
    assertThat(mapping("{" + fields + ",'all':'','drop':['" + dropped + "']}").apply(record, "key"))
        .asString()
        .doesNotContain("secret");
  }

  private static Mapping mapping(String text) {
    return Mapping.parse(json(text));
  }

  private static ObjectNode json(String text) {
    return Json.object(text.replace('\'', '"'), "");
  }
}
