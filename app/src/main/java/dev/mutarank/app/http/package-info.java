/** The HTTP API and the labeling page. */
package dev.mutarank.app.http;
