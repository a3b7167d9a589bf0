package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/parse"
	"github.com/flatiron/flatiron/parse/record"
)

// A parseFormat is what parse writes.
type parseFormat struct {
	extension string
	write     func(ctx context.Context, w io.Writer, r record.Reader, names []string) error
}

func parseFormatFlag() cli.Flag {
	return &cli.StringFlag{Category: xmlCategory, Name: "format", Value: "xml", Usage: "the output `FORMAT`: xml, or jsonl for JSON Lines"}
}

func chooseParseFormat(c *cli.Context, shape parse.XMLOptions) (parseFormat, error) {
	switch strings.ToLower(c.String("format")) {
	case "xml":
		return parseFormat{".xml", func(ctx context.Context, w io.Writer, r record.Reader, names []string) error {
			return parse.WriteXML(ctx, w, r, names, shape)
		}}, nil
	case "jsonl":
		for _, name := range []string{"root", "record", "namespace", "compact", "split", "check"} {
			if c.IsSet(name) && (name != "root" || !usesSchema(c)) {
				return parseFormat{}, fmt.Errorf("--%s is for XML, so it does not go with --format jsonl", name)
			}
		}
		return parseFormat{".jsonl", func(ctx context.Context, w io.Writer, r record.Reader, names []string) error {
			return parse.WriteJSONLines(ctx, w, r, names, parse.JSONOptions{Envelope: shape.Envelope})
		}}, nil
	}
	return parseFormat{}, fmt.Errorf("--format %s: use xml or jsonl", c.String("format"))
}
