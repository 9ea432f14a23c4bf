/** The records of the topics and state stores, generated from {@code records.avdl}. */
package dev.mutarank.schemas.avro;
