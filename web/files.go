package web

import (
	"cmp"
	"context"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"tenon/nodes"
)

const (
	// uploadTimeout lets the largest file arrive at 1 Mbit/s.
	uploadTimeout = 5 * time.Minute
	anyBytes      = "application/octet-stream"
	formData      = "multipart/form-data"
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
	upload.DefaultStatus = http.StatusCreated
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
	upload, err := readUpload(in.request)
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	switch _, refused := errors.AsType[*httpProblem](err); {
	case refused:
		return nil, err
	case tooLarge:
		return nil, refuse(http.StatusRequestEntityTooLarge, "body_too_large", "the file is larger than %d MiB", nodes.MaxFileSize>>20)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, refuse(http.StatusRequestTimeout, "body_timeout", "the file did not arrive within %s", uploadTimeout)
	case err != nil:
		return nil, refuse(http.StatusBadRequest, "invalid_body", "the file cannot be read: %v", err)
	}
	upload.Name, upload.Type = cmp.Or(in.Name, upload.Name), statedType(upload.Type)
	file, err := s.engine.Files().Put(ctx, upload)
	return &reply[nodes.File]{file}, err
}

// readUpload reads a body that is a file, or a form that has one.
func readUpload(request huma.Context) (upload nodes.Upload, err error) {
	upload.Type = request.Header("Content-Type")
	mediaType, params, _ := mime.ParseMediaType(upload.Type)
	limit := int64(nodes.MaxFileSize)
	if mediaType == formData {
		limit += smallBody
	}
	if length, _ := strconv.ParseInt(request.Header("Content-Length"), 10, 64); length > limit {
		return upload, &http.MaxBytesError{Limit: limit}
	}
	_ = request.SetReadDeadline(time.Now().Add(uploadTimeout)) // It fails only on a connection that is gone.
	body := http.MaxBytesReader(nil, io.NopCloser(request.BodyReader()), limit)
	if mediaType == formData {
		return readUploadForm(multipart.NewReader(body, params["boundary"]))
	}
	upload.Bytes, err = io.ReadAll(body)
	return upload, err
}

func readUploadForm(form *multipart.Reader) (upload nodes.Upload, err error) {
	for {
		part, err := form.NextPart()
		switch ended := err == io.EOF; { //nolint:errorlint // A form that breaks off gives a wrapped io.EOF.
		case ended && upload.Name == "":
			return upload, refuse(http.StatusUnprocessableEntity, "invalid_request", "the form has no file; with curl, write -F file=@PATH")
		case ended:
			return upload, nil
		case err != nil:
			return upload, err
		case part.FileName() == "":
			continue
		case upload.Name != "":
			return upload, refuse(http.StatusUnprocessableEntity, "invalid_request", "the form has several files: upload each by itself")
		}
		upload.Name, upload.Type = part.FileName(), part.Header.Get("Content-Type")
		if upload.Bytes, err = io.ReadAll(http.MaxBytesReader(nil, part, nodes.MaxFileSize)); err != nil {
			return upload, err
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
	data, err := s.store.File(ctx, in.Digest)
	if err != nil {
		return nil, missing(err, "there is no file with the digest %s", in.Digest)
	}
	disposition := mime.FormatMediaType("attachment", map[string]string{"filename": nodes.File{Name: in.Name}.DiskName()})
	return &download{Type: anyBytes, Length: len(data), Disposition: disposition, Body: data}, nil
}
