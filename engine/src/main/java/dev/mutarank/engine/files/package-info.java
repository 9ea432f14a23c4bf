/** Reads users' tables, labels and arrays, and writes files safely. */
package dev.mutarank.engine.files;
