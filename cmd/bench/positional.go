package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/charmap"
)

const nestedSchema = "--schema cmd/bench/nested.xsd"

// positional times XML from positional files beside ffe, which reads only the flat one.
func (b *bench) positional() error {
	t := table{heading: fmt.Sprintf("Positional files to XML beside ffe, on %d MB:", b.megabytes),
		columns: []string{"Job", "Shape", "MB/s", "Times ffe", "Peak MB"}}
	for _, j := range []job{{args: "parse " + widths, shape: fixed, check: holdsXML}, {args: "parse " + nestedSchema, shape: nested, check: holdsXML}} {
		if !b.wanted("positional", j) {
			continue
		}
		own, _, err := b.trials(j, b.megabytes*1e6)
		if err != nil {
			return err
		}
		ffe, err := b.ffe()
		if err != nil {
			return err
		}
		peak, err := b.verify(own)
		if err = cmp.Or(err, race(b.runs, own, ffe)); err != nil {
			return err
		}
		t.row(j.name(), j.shape.name, fmt.Sprintf("%.0f", own.rate()), times(own, ffe), peak)
	}
	return nil
}

// ffe counts bytes, so it gets a copy in Latin-1. The trial is nil if ffe is not on PATH.
func (b *bench) ffe() (*trial, error) {
	if !onPath("ffe") {
		return nil, nil
	}
	in, err := b.generate(fixed, b.megabytes*1e6)
	if err == nil {
		in, err = b.convert(in, strings.Fields("normalize --raw --to-encoding latin1 --to-newline lf"), ".latin1")
	}
	if err != nil {
		return nil, err
	}
	t := &trial{command: []string{"ffe", "-c", "cmd/bench/ffe.rc", "-s", "Records", in.path}, in: in, cores: "0"}
	t.check = func(output io.Reader, in *input) error {
		return holdsXML(charmap.ISO8859_1.NewDecoder().Reader(output), in)
	}
	_, err = b.verify(t)
	return t, err
}
