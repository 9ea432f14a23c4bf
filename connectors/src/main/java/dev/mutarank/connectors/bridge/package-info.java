/** Turns a team's own topics into inputs and labels. */
package dev.mutarank.connectors.bridge;
