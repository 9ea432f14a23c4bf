/** A bundle's zip file, with its format version and checksums. */
package dev.mutarank.engine.archive;
