/** Runs a bundle as a pipeline on Kafka, and sends it inputs, labels and erasures. */
package dev.mutarank.streams;
