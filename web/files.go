package web

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"mime"
	"mime/multipart"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"

	"tenon/nodes"
)

const (
	// uploadPatience times the usual time lets the largest file arrive at 1 Mbit/s.
	uploadPatience = 5
	anyBytes       = "application/octet-stream"
	formData       = "multipart/form-data"
)

type uploadInput struct {
	Name string `query:"name" maxLength:"255" doc:"The file's name. Left out, the one in the form, or else file."`
	// request is read by the handler, so that a body which is too large need not be.
	request huma.Context
}

func (in *uploadInput) Resolve(request huma.Context) []error {
	in.request = request
	return nil
}

type downloadInput struct {
	Digest string `path:"digest" pattern:"^[0-9a-f]{64}$"`
	Name   string `query:"name" doc:"The name to save it under."`
	Run    string `query:"run" doc:"A run that has the file. A limited key needs it, unless it uploaded the file."`
}

type download struct {
	Type        string `header:"Content-Type"`
	Length      int    `header:"Content-Length"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

func (s *Server) fileRoutes(api huma.API) {
	binary := &huma.Schema{Type: "string", Format: "binary"}
	upload := orLimited(byHandler, builders(operation("uploadFile", "POST /files", "Store a file, and get the value that stands for it in a run's input")))
	upload.DefaultStatus, upload.MaxBodyBytes = http.StatusCreated, nodes.MaxFileSize+smallBody
	handle(s, api, upload, s.uploadFile)
	// It is described afterwards, since huma would read a body that it knows of.
	api.OpenAPI().Paths[upload.Path].Post.RequestBody = &huma.RequestBody{
		Description: "The bytes, at most 25 MiB, with their own Content-Type. Or a form with one file.",
		Content: map[string]*huma.MediaType{
			anyBytes: {Schema: binary},
			formData: {Schema: &huma.Schema{Type: "object", Properties: map[string]*huma.Schema{"file": binary}}},
		},
	}

	get := orLimited(byHandler, viewers(operation("downloadFile", "GET /files/{digest}", "Download a file")))
	get.Responses["200"] = &huma.Response{Description: "The bytes", Content: map[string]*huma.MediaType{anyBytes: {Schema: binary}}}
	handle(s, api, get, s.downloadFile)
}

func (s *Server) uploadFile(ctx context.Context, in *uploadInput) (*reply[nodes.File], error) {
	c := humagin.Unwrap(in.request)
	setBodyDeadline(c, uploadPatience*s.bodyTimeout)
	upload, err := readUpload(c)
	if err != nil {
		return nil, err
	}
	if len(upload.Bytes) > nodes.MaxFileSize {
		return nil, bodyTooLarge(nodes.MaxFileSize)
	}
	upload.Name, upload.Type = cmp.Or(in.Name, upload.Name), statedType(upload.Type)
	file, err := s.engine.Files().Put(ctx, upload)
	if who := callerOf(ctx); err == nil && who.limited() {
		err = s.store.GrantFile(ctx, who.keyID, file.Digest)
	}
	return &reply[nodes.File]{file}, err
}

// readUpload reads a body that is a file, or a form that has one.
func readUpload(c *gin.Context) (upload nodes.Upload, err error) {
	upload.Type = c.GetHeader("Content-Type")
	mediaType, params, _ := mime.ParseMediaType(upload.Type)
	if mediaType != formData {
		upload.Bytes, err = readBody(c, nodes.MaxFileSize)
		return upload, err
	}
	body, err := readBody(c, nodes.MaxFileSize+smallBody)
	if err != nil {
		return upload, err
	}
	return readUploadForm(multipart.NewReader(bytes.NewReader(body), params["boundary"]))
}

func readUploadForm(form *multipart.Reader) (upload nodes.Upload, err error) {
	for {
		part, err := form.NextPart()
		switch ended := err == io.EOF; { //nolint:errorlint // A form that breaks off gives a wrapped io.EOF.
		case ended && upload.Name == "":
			return upload, invalidRequest("the form has no file; with curl, write -F file=@PATH")
		case ended:
			return upload, nil
		case err != nil:
			return upload, badBody("the form cannot be read: %.200v", err)
		case part.FileName() == "":
			continue
		case upload.Name != "":
			return upload, invalidRequest("the form has several files: upload each by itself")
		}
		upload.Name, upload.Type = part.FileName(), part.Header.Get("Content-Type")
		if upload.Bytes, err = io.ReadAll(part); err != nil {
			return upload, badBody("the form cannot be read: %.200v", err)
		}
	}
}

// statedType is "" for the types that clients send when they do not know, so that the bytes decide.
func statedType(contentType string) string {
	mediaType, params, err := mime.ParseMediaType(contentType)
	if err != nil || mediaType == anyBytes || mediaType == "application/x-www-form-urlencoded" {
		return ""
	}
	return mime.FormatMediaType(mediaType, params)
}

// downloadFile never states the file's own type, so that no browser renders or runs it on this origin.
func (s *Server) downloadFile(ctx context.Context, in *downloadInput) (*download, error) {
	if err := s.mayReadFile(ctx, in.Digest, in.Run); err != nil {
		return nil, err
	}
	data, err := s.store.File(ctx, in.Digest)
	if err != nil {
		return nil, missing(err, "there is no file with the digest %s", in.Digest)
	}
	disposition := mime.FormatMediaType("attachment", map[string]string{"filename": nodes.File{Name: in.Name}.DiskName()})
	return &download{Type: anyBytes, Length: len(data), Disposition: disposition, Body: data}, nil
}
