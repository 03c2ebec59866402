package model

// chatBody is a message's content: plain text, which every server takes, unless it has files.
type chatBody struct {
	files []chatPart
	text  string
}

type chatPart struct {
	Type  string `json:"type"`
	Text  string `json:"text,omitempty"`
	Image struct {
		URL string `json:"url"`
	} `json:"image_url,omitzero"`
	File struct {
		Name string `json:"filename"`
		Data string `json:"file_data"`
	} `json:"file,omitzero"`
}

func newChatBody(message Message, gemini bool) *chatBody {
	content := &chatBody{text: message.Text}
	for _, a := range message.Attachments {
		var file chatPart
		if a.Type == pdfType && !gemini { // Gemini refuses a file part, and reads a PDF that comes as an image.
			file.Type, file.File.Name, file.File.Data = "file", a.pdfName(), a.dataURL()
		} else {
			file.Type, file.Image.URL = "image_url", a.dataURL()
		}
		content.files = append(content.files, chatPart{Type: "text", Text: Caption(a.Name)}, file)
	}
	return content
}

func (c chatBody) MarshalJSON() ([]byte, error) {
	switch {
	case c.files == nil:
		return encode(c.text)
	case c.text == "":
		return encode(c.files)
	}
	return encode(append(c.files, chatPart{Type: "text", Text: c.text}))
}
