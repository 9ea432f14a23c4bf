/** Decodes, resizes and draws pictures. */
package dev.mutarank.engine.picture;
