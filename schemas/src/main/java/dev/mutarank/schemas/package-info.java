/** Encodes and checks the records of the topics and state stores, in Avro or plain JSON. */
package dev.mutarank.schemas;
