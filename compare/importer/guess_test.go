package importer_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/flatiron/flatiron/compare/importer"
	"github.com/flatiron/flatiron/parse"
)

func lastValue(t *testing.T, i *importer.Importer, source io.Reader, options parse.Options) (value string, err error) {
	r, err := i.Open(t.Context(), source, options)
	for err == nil {
		b, readErr := r.Read(t.Context())
		if err = readErr; err == nil && b.Len() > 0 {
			value = b.Strings(b.Len() - 1)[1]
		}
	}
	return value, err
}

func TestOpenHeedsTheEndOfTheFile(t *testing.T) {
	mysql, windows := lookup(t, "mysql"), manager(t, `CodePage="1252" TextQualifier="_x0022_"`, comma+qualified, crlf+qualified)
	for _, test := range []struct {
		importer   *importer.Importer
		last, want string
		refuted    bool
	}{
		{mysql, `\N,"\\a\""`, `\a"`, false},
		{mysql, `"","C:\a"`, `C:\a`, false},
		{mysql, `"","\\a\New"`, `\\a\New`, true},
		{mysql, `"""a""","\\a"`, `\\a`, true},
		{windows, "1,caf\xE9", "café", false},
		{windows, "\xC9\xA3,\xE9", "é", false},
		{windows, "1,café上", "café上", true},
	} {
		file := strings.Repeat(`"1","a"`+"\n", 10_000) + test.last + "\n"
		if got, err := lastValue(t, test.importer, strings.NewReader(file), parse.Options{}); got != test.want || !errors.Is(err, io.EOF) {
			t.Errorf("%q in a file: got %q, %v", test.last, got, err)
		}
		got, err := lastValue(t, test.importer, iotest.OneByteReader(strings.NewReader(file)), parse.Options{})
		wrong, refuted := errors.AsType[*importer.GuessError](err)
		if refuted {
			got, err = lastValue(t, test.importer, strings.NewReader(file), wrong.Options)
		}
		if got != test.want || !errors.Is(err, io.EOF) || refuted != test.refuted {
			t.Errorf("%q in a pipe: got %q, %v, refuted: %t", test.last, got, err, refuted)
		}
	}
}
