/** Keeps a Label Studio project in step with the queue. */
package dev.mutarank.connectors.labelstudio;
