/** The provider of images. Unstable: it may change in any release. */
package dev.mutarank.engine.image.internal;
