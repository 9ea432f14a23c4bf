package dev.mutarank.engine.picture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.mutarank.engine.BadInputException;
import dev.mutarank.engine.files.ArrayFile;
import dev.mutarank.engine.files.NumberArray;
import dev.mutarank.engine.fixtures.DeepFiles;
import dev.mutarank.engine.novelty.Vectors;
import dev.mutarank.engine.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PictureTest {
  private static Picture read(String name) {
    return PictureCodec.decode(DeepFiles.bytes(name));
  }

  @ParameterizedTest
  @CsvSource({
    "colour-alpha.png,colour.png,0",
    "colour-cmyk.jpg,colour.png,0.2",
    "colour-progressive.jpg,colour.png,0.02",
    "colour.png,grey.png,0.005",
    "grey-alpha.png,grey.png,0",
    "grey-palette.png,grey.png,0.0001",
    "grey.jpg,grey.png,0.02",
    "grey-16.png,grey.png,0.0001"
  })
  void everyWayOfSavingGivesThePlainPixels(String saved, String plain, float tolerance) {
    Picture expected = read(plain);
    assertThat(read(saved).withChannels(expected.channels()).pixels())
        .containsExactly(expected.pixels(), within(tolerance));
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 4, 5, 6, 7, 8})
  void aTurnedPhotographStandsAsPillowHasIt(int orientation) {
    Picture expected = read("turned-" + orientation + ".png");
    Picture ours = read("turned-" + orientation + ".jpg");
    assertThat(ours.width()).isEqualTo(expected.width());
    assertThat(ours.pixels()).containsExactly(expected.pixels(), within(0.01f));
  }

  @Test
  void resizingMatchesPillow() {
    assertThat(Geometry.resize(read("colour.png"), 9, 7).pixels())
        .containsExactly(read("resized.png").pixels(), within(0.005f));
  }

  @Test
  void aBombIsRefusedByItsHeader() {
    assertThatThrownBy(() -> read("bomb.png"))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("20,000 by 20,000");
  }

  @Property(tries = 40, seed = "1")
  void aFileThatIsCutShortIsRefused(
      @ForAll @IntRange(min = 1, max = 90) int percent, @ForAll boolean jpeg) {
    byte[] whole =
        PictureCodec.encode(
            new Picture(1, 40, 40, Tensor.gaussian(new SplittableRandom(0), 1, 1_600).data()),
            jpeg ? "jpeg" : "png");
    assertThatThrownBy(
            () -> PictureCodec.decode(Arrays.copyOf(whole, whole.length * percent / 100)))
        .isInstanceOf(BadInputException.class);
  }

  @Property(tries = 30, seed = "2")
  void aFlatPictureStaysFlatUnderEveryChange(
      @ForAll @IntRange(min = 1, max = 30) int height,
      @ForAll @IntRange(min = 1, max = 30) int width,
      @ForAll @IntRange(min = -180, max = 180) int degrees) {
    Picture flat = new Picture(3, height, width, new float[3 * height * width]).map(value -> 0.4);
    Picture changed =
        Geometry.resize(
            Geometry.centre(Geometry.blur(Geometry.move(flat, degrees, 2, -3), 2.5), 2, 3),
            width,
            7);
    assertThat(changed.pixels())
        .hasSize(3 * width * 7)
        .containsOnly(new float[] {0.4f}, within(1e-5f));
  }

  @Test
  void aFortranArrayReadsLikeAnyOther() {
    List<float[]> entries = new ArrayList<>();
    ArrayFile.find(DeepFiles.path("fortran.npy"))
        .orElseThrow()
        .forEach((entry, index) -> entries.add(NumberArray.of(entry).values().data()));
    assertThat(Vectors.joined(entries)).containsExactly(Tensor.vector(24, i -> i).data());
  }
}
