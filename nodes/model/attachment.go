package model

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	_ "image/gif" // The decoders give an image's size.
	_ "image/jpeg"
	_ "image/png"
	"net/http"
	"slices"
	"strings"
)

const pdfType = "application/pdf"

// attachable holds the media types that all three APIs take.
var attachable = []string{"image/png", "image/jpeg", "image/gif", "image/webp", pdfType}

// Rough costs. Providers scale an image down, and read a page both as text and as an image.
const (
	imageTokens = 1600
	pageTokens  = 2500
)

// Attachment is an image or a PDF in a user's message.
type Attachment struct {
	Name   string `json:"name"`
	Type   string `json:"type"`
	Digest string `json:"digest"`
	// Pages is a PDF's, or 0 if they cannot be counted.
	Pages int `json:"pages,omitempty"`
	// Data is loaded for one attempt, and never stored.
	Data []byte `json:"-"`
}

// Attachable reports whether some bytes are an image or a PDF, and if so gives their Type and Pages.
func Attachable(data []byte) (Attachment, bool) {
	a := Attachment{Type: http.DetectContentType(data)}
	if pdfHeader.Match(data[:min(len(data), 1024)]) {
		a = Attachment{Type: pdfType, Pages: pdfPages(data)}
	}
	return a, slices.Contains(attachable, a.Type)
}

// Tokens estimates how much of a model's context the file takes.
func (a Attachment) Tokens() int {
	if a.Type == pdfType {
		return max(a.Pages, 1) * pageTokens
	}
	return imageTokens
}

// Caption stands before a file, so that a prompt can speak of it by name.
func Caption(name string) string { return fmt.Sprintf("Attached file %q:", name) }

func (a Attachment) base64() string { return base64.StdEncoding.EncodeToString(a.Data) }

func (a Attachment) dataURL() string { return "data:" + a.Type + ";base64," + a.base64() }

// longSide is in pixels. It is 0 for a WebP, and for an image whose header cannot be read.
func (a Attachment) longSide() int {
	config, _, _ := image.DecodeConfig(bytes.NewReader(a.Data))
	return max(config.Width, config.Height)
}

func (r Request) attachments() (all []Attachment) {
	for _, message := range r.Messages {
		all = append(all, message.Attachments...)
	}
	return all
}

// pdfName ends in .pdf, for servers that go by a file's extension.
func (a Attachment) pdfName() string { return strings.TrimSuffix(a.Name, ".pdf") + ".pdf" }
