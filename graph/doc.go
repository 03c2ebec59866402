// Package graph owns the document: reading it, compiling it into a plan, its
// expressions, and the analysis of who owns each side effect.
//
// It does no I/O, because the canvas compiles on every edit. It knows a node only
// by its Shape, never by its type's name.
package graph
