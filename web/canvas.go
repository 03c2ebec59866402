package web

import (
	"io/fs"
	"net/http"
	"strings"

	"github.com/gin-gonic/gin"

	"tenon/web/ui"
)

// serveCanvas answers with a built file, or else with the page, which does its own routing.
func serveCanvas(c *gin.Context) {
	files := ui.Files()
	name := strings.TrimPrefix(c.Request.URL.Path, "/")
	info, err := fs.Stat(files, name)
	found := err == nil && !info.IsDir()
	// The build puts a digest in the name of each asset.
	hashed := strings.HasPrefix(name, "assets/")
	switch {
	case hashed && !found:
		abort(c, notFound("the canvas has no file %s: reload the page", name))
		return
	case hashed:
		c.Header("Cache-Control", "public, max-age=31536000, immutable")
	case !found:
		name = "index.html"
	}
	http.ServeFileFS(c.Writer, c.Request, files, name)
}
