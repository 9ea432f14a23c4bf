/** The published ways to select inputs. */
package dev.mutarank.papers.selection;
