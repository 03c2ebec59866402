package web

import (
	"bytes"
	"compress/gzip"
	"crypto/rand"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gin-gonic/gin"

	"tenon/web/ui"
)

const noncePlace = "STYLE_NONCE"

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
	if hashed && slices.Contains([]string{".js", ".css"}, path.Ext(name)) {
		c.Writer.Header().Add("Vary", "Accept-Encoding")
		if acceptsGzip(c.GetHeader("Accept-Encoding")) {
			c.Header("Content-Encoding", "gzip")
			c.Header("Content-Type", mime.TypeByExtension(path.Ext(name)))
			content = compressed(name, content)
		}
	}
	if name == "index.html" { // CodeMirror writes a style sheet.
		nonce := rand.Text()
		c.Header("Content-Security-Policy", contentPolicy+" 'nonce-"+nonce+"'")
		content = bytes.Replace(content, []byte(noncePlace), []byte(nonce), 1)
	}
	http.ServeContent(c.Writer, c.Request, name, time.Time{}, bytes.NewReader(content))
}

func acceptsGzip(header string) bool {
	for offer := range strings.SplitSeq(header, ",") {
		if coding, params, _ := mime.ParseMediaType(offer); coding == "gzip" {
			quality, err := strconv.ParseFloat(params["q"], 64)
			return err != nil || quality > 0
		}
	}
	return false
}

// compressedAssets holds a func() []byte for each asset that has been asked for. The assets never change.
var compressedAssets sync.Map

func compressed(name string, content []byte) []byte {
	once, _ := compressedAssets.LoadOrStore(name, sync.OnceValue(func() []byte {
		var b bytes.Buffer
		w := gzip.NewWriter(&b)
		_, _ = w.Write(content) // A buffer takes all.
		_ = w.Close()
		return b.Bytes()
	}))
	return once.(func() []byte)()
}
