package model

import (
	"encoding/base64"

	"github.com/anthropics/anthropic-sdk-go/v2"
)

// Anthropic's limits on images and PDFs.
const (
	// maxImageBase64 is 7.5 MiB of the file itself.
	maxImageBase64 = 10 << 20
	maxSide        = 8000
	// A request with more than manyImages has a lower limit on their sides.
	manyImages, maxSideOfMany = 20, 2000
	// A model with less than longContext has a lower limit on pages.
	maxPages, longContext, maxPagesOfShort = 600, 1_000_000, 100
)

// checkAnthropicFiles refuses what the API would, before megabytes are sent to it.
func checkAnthropicFiles(req Request) *Error {
	var images []Attachment
	pages := 0
	for _, a := range req.attachments() {
		if pages += a.Pages; a.Type != pdfType {
			images = append(images, a)
		}
	}
	side := maxSide
	if len(images) > manyImages {
		side = maxSideOfMany
	}
	for _, a := range images {
		if base64.StdEncoding.EncodedLen(len(a.Data)) > maxImageBase64 {
			return rejected("the image %.80q is larger than the 7.5 MiB that Anthropic takes: scale it down, or save it as a JPEG", a.Name)
		}
		if long := a.longSide(); long > side {
			return rejected("the image %.80q has a side of %d pixels, and Anthropic takes %d, or %d among more than %d images: scale it down",
				a.Name, long, maxSide, maxSideOfMany, manyImages)
		}
	}
	if pages <= maxPagesOfShort {
		return nil
	}
	most := maxPages
	if context := Lookup("anthropic", req.Model).ContextTokens; context > 0 && context < longContext {
		most = maxPagesOfShort
	}
	if pages > most {
		return rejected("the attached PDFs have %d pages, and %s takes %d in one request: split them", pages, req.Model, most)
	}
	return nil
}

// userBlocks puts files before the text, as Anthropic advises.
func userBlocks(message Message) (blocks []block) {
	for _, a := range message.Attachments {
		blocks = append(blocks, anthropic.NewTextBlock(Caption(a.Name)))
		if a.Type == pdfType {
			blocks = append(blocks, anthropic.NewDocumentBlock(anthropic.Base64PDFSourceParam{Data: a.base64()}))
		} else {
			blocks = append(blocks, anthropic.NewImageBlockBase64(a.Type, a.base64()))
		}
	}
	return append(blocks, anthropic.NewTextBlock(orEmpty(message.Text)))
}
