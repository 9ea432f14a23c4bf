/** Names and creates a deployment's topics, and reads and writes them with plain clients. */
package dev.mutarank.streams.kafka;
