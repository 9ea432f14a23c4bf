package dev.mutarank.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mutarank.engine.fixtures.SampleTable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorTest {
  @Test
  void itFindsTheLibrariesThatTheOtherTestsUse() {
    SampleTable.assumeXgboost();
    assertThat(Cli.ok("doctor").out())
        .contains("Nothing is missing")
        .containsPattern("ok +PyTorch +2\\.7\\.1 on cpu")
        .containsPattern("ok +RocksDB");
  }

  @Test
  void aGpuThatIsNamedIsRequired() {
    Cli doctor = Cli.run("doctor", "--device", "gpu:999");
    assertThat(doctor.code()).isEqualTo(2);
    assertThat(doctor.out()).containsPattern("MISSING +CUDA").contains("libcudart.so");
  }

  @Test
  void itNamesALibraryThatCannotLoadWithItsFix(@TempDir Path folder) throws Exception {
    Path log = folder.resolve("log");
    Process doctor =
        Cli.spawn(log, List.of("-Djava.io.tmpdir=" + folder.resolve("absent")), "doctor");
    assertThat(doctor.waitFor()).isEqualTo(2);
    assertThat(Files.readString(log))
        .containsPattern("MISSING +XGBoost +for tables")
        .contains("fix: ", "java.io.tmpdir=DIR")
        .doesNotContain("\tat ");
  }
}
