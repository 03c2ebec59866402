// Package ui holds the built canvas. It knows nothing of the server that serves it.
package ui

import (
	"embed"
	"io/fs"
)

//go:embed dist
var dist embed.FS

// Files returns the built canvas: index.html at the root, and under assets/ the
// files it loads, each named after its content.
func Files() fs.FS {
	files, err := fs.Sub(dist, "dist")
	if err != nil {
		panic(err) // Sub refuses only a malformed path.
	}
	return files
}
