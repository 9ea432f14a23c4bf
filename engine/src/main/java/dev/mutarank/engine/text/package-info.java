/** Texts as inputs. */
package dev.mutarank.engine.text;
