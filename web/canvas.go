package web

import (
	"bytes"
	"io/fs"
	"net/http"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"tenon/web/ui"
)

// serveCanvas answers with a built file, or else with the page, which does its own routing.
func serveCanvas(c *gin.Context) {
	name := strings.TrimPrefix(c.Request.URL.Path, "/")
	// The build puts a digest in the name of each asset.
	hashed := strings.HasPrefix(name, "assets/")
	content, err := fs.ReadFile(ui.Files(), name)
	if err != nil && !hashed {
		name = "index.html"
		content, err = fs.ReadFile(ui.Files(), name)
	}
	if err != nil {
		abort(c, notFound("the canvas has no file %s: reload the page", name))
		return
	}
	if hashed {
		c.Header("Cache-Control", "public, max-age=31536000, immutable")
	}
	http.ServeContent(c.Writer, c.Request, name, time.Time{}, bytes.NewReader(content))
}
