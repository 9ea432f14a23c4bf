package dev.mutarank.streams.ranker;

import java.util.OptionalInt;
import java.util.regex.Pattern;

/** The keys of one bundle's records on the rankers topic. */
record RankerKeys(String bundle) {
  String pointer() {
    return bundle + "/active";
  }

  String request() {
    return bundle + "/learn";
  }

  String contest() {
    return bundle + "/contest";
  }

  String version(int version) {
    return bundle + "/" + version;
  }

  /** The version that a key names, if it is one of this bundle's. */
  OptionalInt versionOf(String key) {
    return key.matches(Pattern.quote(bundle) + "/\\d{1,9}")
        ? OptionalInt.of(Integer.parseInt(key.substring(bundle.length() + 1)))
        : OptionalInt.empty();
  }
}
