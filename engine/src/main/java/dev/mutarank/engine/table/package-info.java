/** Rows of a table as inputs. */
package dev.mutarank.engine.table;
