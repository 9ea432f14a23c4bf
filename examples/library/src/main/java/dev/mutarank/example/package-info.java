/** Shows how to score inputs inside another program. */
package dev.mutarank.example;
