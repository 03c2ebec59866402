package modeltest

import (
	"encoding/base64"
	"encoding/json"
	"regexp"
	"strings"
)

const pdf = "application/pdf"

// signatures holds how a file of each type that providers take begins.
var signatures = map[string]*regexp.Regexp{
	"image/png": regexp.MustCompile(`^.PNG\r\n`), "image/jpeg": regexp.MustCompile(`^\x{FFFD}{3}`), "image/gif": regexp.MustCompile(`^GIF8[79]a`),
	"image/webp": regexp.MustCompile(`(?s)^RIFF.{1,4}WEBP`), pdf: regexp.MustCompile(`^\x{FEFF}?\s*%PDF-`),
}

// File is an image or a PDF that came in a user's message.
type File struct {
	Type string
	Data []byte
}

// content is a message's, as both of OpenAI's APIs take it: a string, or a list of parts.
type content struct {
	text  string
	parts []part
}

type part struct {
	Type, Text, Detail string
	// ImageURL is a string in Responses, and an object in Chat Completions.
	ImageURL json.RawMessage `json:"image_url"`
	namedFile
	File namedFile
}

type namedFile struct {
	Name string `json:"filename"`
	Data string `json:"file_data"`
}

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, &c.text)
	}
	err := json.Unmarshal(data, &c.parts)
	var texts []string
	for _, p := range c.parts {
		if p.Text != "" {
			texts = append(texts, p.Text)
		}
	}
	c.text = strings.Join(texts, "\n\n")
	return err
}

// file checks that base64 holds what it claims to.
func (r *rules) file(role, mediaType, encoded string, isPDF bool) {
	data, err := base64.StdEncoding.DecodeString(encoded)
	signature := signatures[mediaType]
	r.need(role == "user", "only a user's message may have a file")
	r.need(err == nil, "the file's data is not valid base64")
	r.need(signature != nil && isPDF == (mediaType == pdf), "the media type %q is not supported here", mediaType)
	r.need(signature == nil || signature.Match(data), "the data does not match the media type %s", mediaType)
	r.files = append(r.files, File{mediaType, data})
}

func (r *rules) dataURL(role, url string, isPDF bool) {
	rest, isData := strings.CutPrefix(url, "data:")
	mediaType, encoded, isBase64 := strings.Cut(rest, ";base64,")
	r.need(isData && isBase64, "expected a base64-encoded data URL")
	r.file(role, mediaType, encoded, isPDF)
}

func (r *rules) namedFile(role string, f namedFile) {
	r.need(f.Name != "", "missing required parameter: filename")
	r.dataURL(role, f.Data, true)
}

func (r *rules) responsesParts(role string, parts []part) {
	for _, p := range parts {
		switch p.Type {
		case "input_image":
			var url string
			r.need(json.Unmarshal(p.ImageURL, &url) == nil, "image_url must be a string")
			r.need(p.Detail != "", "missing required parameter: detail")
			r.dataURL(role, url, false)
		case "input_file":
			r.namedFile(role, p.namedFile)
		default:
			r.need(p.Type == "input_text" || p.Type == "output_text" && role == "assistant", "invalid content part type: %s", p.Type)
		}
	}
}

// chatParts knows that Gemini has no file part, and takes a PDF as an image.
func (r *rules) chatParts(role string, parts []part, gemini bool) {
	for _, p := range parts {
		switch {
		case p.Type == "image_url":
			var image struct{ URL string }
			r.need(json.Unmarshal(p.ImageURL, &image) == nil, "image_url must be an object")
			r.dataURL(role, image.URL, gemini && strings.HasPrefix(image.URL, "data:"+pdf))
		case p.Type == "file" && !gemini:
			r.namedFile(role, p.File)
		default:
			r.need(p.Type == "text", "invalid content part type: %s", p.Type)
		}
	}
}

// source is what holds a file in Anthropic's image and document blocks.
type source struct {
	Type, Data string
	MediaType  string `json:"media_type"`
}

func (r *rules) anthropicFile(role string, b block) {
	r.need(b.Source.Type == "base64", "source.type must be base64")
	r.need(b.Type != "image" || len(b.Source.Data) <= 10<<20, "image exceeds 10 MB maximum")
	r.file(role, b.Source.MediaType, b.Source.Data, b.Type == "document")
}
