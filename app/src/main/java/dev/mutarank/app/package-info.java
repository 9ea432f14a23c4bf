/** The entry point, the root command and the embedded broker. */
package dev.mutarank.app;
