package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
)

type file struct {
	name       string
	data       []byte
	executable bool
}

func under(folder string, files []file) []file {
	files = slices.Clone(files)
	for i := range files {
		files[i].name = folder + "/" + files[i].name
	}
	return files
}

func zipOf(files []file, date time.Time) ([]byte, error) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, f := range files {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: date})
		if err == nil {
			_, err = w.Write(f.data)
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return data.Bytes(), err
}

// tarOf lists each folder before its files, as dpkg needs, and compresses the result.
func tarOf(files []file, date time.Time) ([]byte, error) {
	var data bytes.Buffer
	var err error
	archive, listed := tar.NewWriter(&data), map[string]bool{".": true}
	var addFolder func(name string)
	addFolder = func(name string) {
		if !listed[name] {
			listed[name] = true
			addFolder(path.Dir(name))
			err = errors.Join(err, archive.WriteHeader(&tar.Header{Name: name + "/", Typeflag: tar.TypeDir, Mode: 0o755, ModTime: date}))
		}
	}
	for _, f := range files {
		addFolder(path.Dir(f.name))
		header := &tar.Header{Name: f.name, Size: int64(len(f.data)), Mode: 0o644, ModTime: date}
		if f.executable {
			header.Mode = 0o755
		}
		err = errors.Join(err, archive.WriteHeader(header))
		_, writeErr := archive.Write(f.data)
		err = errors.Join(err, writeErr)
	}
	err = errors.Join(err, archive.Close())
	return gzipOf(data.Bytes()), err
}

func gzipOf(data []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(data) // a buffer never fails
	w.Close()
	return packed.Bytes()
}

const control = `Package: flatiron
Version: %s
Architecture: %s
Maintainer: Flatiron maintainers <maintainers@users.noreply.flatiron.example>
Installed-Size: %d
Section: utils
Priority: optional
Description: iron out flat files for SSIS, BizTalk and other importers
 Rewrites the quoting of a flat file so that a legacy importer loads it right,
 parses it strictly into XML, and shows which cells an importer would corrupt.
`

func (r *release) deb(program file, arch string) (file, error) {
	contents := slices.Concat(under("usr/bin", []file{program}), under("usr/share/doc/flatiron", r.documents))
	contents = append(contents, file{name: "usr/share/man/man1/flatiron.1.gz", data: gzipOf(r.manual.data)})
	for i, c := range completionFiles {
		contents = append(contents, file{name: c.debianPath, data: r.completions[i].data})
	}
	size := 0
	for _, f := range contents {
		size += len(f.data)
	}
	// In Debian a ~ sorts before the release, as a - does in Go.
	version := strings.ReplaceAll(r.version, "-", "~")
	description := fmt.Appendf(nil, control, version, arch, size/1024)
	controlTar, controlErr := tarOf([]file{{name: "control", data: description}}, r.date)
	dataTar, dataErr := tarOf(contents, r.date)

	deb := []byte("!<arch>\n")
	for _, member := range []file{{name: "debian-binary", data: []byte("2.0\n")}, {name: "control.tar.gz", data: controlTar}, {name: "data.tar.gz", data: dataTar}} {
		deb = fmt.Appendf(deb, "%-16s%-12d%-6d%-6d%-8d%-10d`\n%s", member.name, r.date.Unix(), 0, 0, 100644, len(member.data), member.data)
		if len(deb)%2 != 0 {
			deb = append(deb, '\n')
		}
	}
	return file{name: fmt.Sprintf("flatiron_%s_%s.deb", r.version, arch), data: deb}, errors.Join(controlErr, dataErr)
}
