package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"time"
)

// stamp is every file's time, so that the same source gives the same archive.
var stamp = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

type file struct {
	name    string
	data    []byte
	program bool
}

func (f file) mode() fs.FileMode {
	if f.program {
		return 0o755
	}
	return 0o644
}

// pack puts files in a folder, in the kind of archive that a system's users expect.
func pack(folder, system string, files []file) (name string, archive []byte, err error) {
	var b bytes.Buffer
	if system == "windows" {
		name, err = folder+".zip", writeZip(&b, folder, files)
	} else {
		name, err = folder+".tar.gz", writeTar(&b, folder, files)
	}
	return name, b.Bytes(), err
}

func writeZip(to *bytes.Buffer, folder string, files []file) error {
	archive := zip.NewWriter(to)
	for _, f := range files {
		header := &zip.FileHeader{Name: folder + "/" + f.name, Method: zip.Deflate, Modified: stamp}
		if header.SetMode(f.mode()); f.program {
			header.Name += ".exe"
		}
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(f.data); err != nil {
			return err
		}
	}
	return archive.Close()
}

func writeTar(to *bytes.Buffer, folder string, files []file) error {
	compressed := gzip.NewWriter(to)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		if err := archive.WriteHeader(&tar.Header{Name: folder + "/" + f.name, Mode: int64(f.mode()), Size: int64(len(f.data)), ModTime: stamp}); err != nil {
			return err
		}
		if _, err := archive.Write(f.data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}
