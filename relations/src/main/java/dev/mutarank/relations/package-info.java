/** Predicts and checks the metamorphic relations of Java functions. */
package dev.mutarank.relations;
