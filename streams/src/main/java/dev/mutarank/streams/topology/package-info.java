/** Admits inputs, joins their verdicts and keeps the queue, as a Kafka Streams topology. */
package dev.mutarank.streams.topology;
