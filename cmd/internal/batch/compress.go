package batch

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// maxWindow is the most that zstd itself decodes without being told to.
const maxWindow = 128 << 20

func isGzip(name string) bool       { return hasAnySuffix(name, ".gz", ".gzip") }
func isCompressed(name string) bool { return isGzip(name) || hasAnySuffix(name, ".zst", ".zstd") }

// Uncompressed returns a file's name without the extension of its compression, if it has one.
func Uncompressed(name string) string {
	if isCompressed(name) {
		return strings.TrimSuffix(name, filepath.Ext(name))
	}
	return name
}

func compress(name string, w io.Writer) (io.WriteCloser, error) {
	if isGzip(name) {
		return gzip.NewWriter(w), nil
	}
	return zstd.NewWriter(w, zstd.WithZeroFrames(true), zstd.WithEncoderConcurrency(2), zstd.WithWindowSize(1<<20))
}

func decompress(name string, r io.Reader) (io.ReadCloser, error) {
	if isGzip(name) {
		decoder, err := gzip.NewReader(r)
		if err != nil {
			return nil, damaged(err)
		}
		return decompressor{decoder}, nil
	}
	buffered := bufio.NewReader(r)
	if _, err := buffered.Peek(1); err != nil { // the library takes no frame at all for an empty text
		return nil, damaged(err)
	}
	decoder, err := zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	if err != nil {
		return nil, damaged(err)
	}
	return decompressor{decoder.IOReadCloser()}, nil
}

type decompressor struct{ io.ReadCloser }

func (d decompressor) Read(p []byte) (int, error) {
	n, err := d.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(err)
	}
	return n, err
}

// damaged wraps nothing, so that no reader takes a cut-off file's io.ErrUnexpectedEOF for its end.
func damaged(err error) error {
	return fmt.Errorf("cannot decompress the file, which may be cut off or misnamed: %s", err.Error())
}
