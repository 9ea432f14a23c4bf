/** Works out a deployment's health from Kafka alone. */
package dev.mutarank.streams.status.internal;
