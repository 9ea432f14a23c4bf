/** Images as inputs. */
package dev.mutarank.engine.image;
