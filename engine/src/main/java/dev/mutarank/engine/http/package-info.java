/** HTTP calls with a time limit. */
package dev.mutarank.engine.http;
