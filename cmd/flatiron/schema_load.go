package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/normalize"
	"github.com/flatiron/flatiron/parse/schema"
)

const schemaCategory = "BizTalk schemas"

func schemaFlags() []cli.Flag {
	file := func(name, usage string) cli.Flag {
		return &cli.StringFlag{Category: schemaCategory, Name: name, TakesFile: true, Usage: usage}
	}
	return []cli.Flag{
		file("schema", "the flat-file schema `XSD` describes each message"),
		file("header-schema", "`XSD` describes what comes before the messages"),
		file("trailer-schema", "`XSD` describes what comes after the messages"),
	}
}

func validateFlag() cli.Flag {
	return &cli.BoolFlag{Category: schemaCategory, Name: "validate", Usage: "check each value against its type in the schema"}
}

func envelopeFlag() cli.Flag {
	return &cli.StringFlag{Category: schemaCategory, Name: "envelope", Usage: "the header, messages and trailer are in one XML document with the root `NAME`"}
}

func rootFlag() cli.Flag {
	return &cli.StringFlag{Category: schemaCategory, Name: "root", Usage: "use the schema's root element `NAME` instead of its root_reference"}
}

// usesSchema reports whether any flag asks for a schema.
func usesSchema(c *cli.Context) bool {
	return firstSet(c, "schema", "header-schema", "trailer-schema", "validate", "envelope") != ""
}

// readingSchema loads the schemas to read by, and also returns the names of their files.
func readingSchema(c *cli.Context) (*schema.Parts, []string, error) {
	others := slices.Concat(readingFlags(), xmlFlags(), againstFlags(), []cli.Flag{managerFlag(), retainNullsFlag(), &cli.StringFlag{Name: "engine"}})
	heeded := []string{"quote", "newline", "encoding", "skip", "skip-empty", "max-record", "root"}
	if c.IsSet("table") {
		heeded = append(heeded, "table", "contract", "record", "namespace")
	}
	if makesTables(c) && c.Command.Name == "normalize" {
		heeded = append(heeded, "manager", "retain-nulls")
	}
	if err := refuseOthers(c, others, heeded...); err != nil {
		return nil, nil, err
	}
	if as := strings.ToLower(c.String("as")); c.IsSet("as") && as != "biztalk" && as != "naive" {
		return nil, nil, errors.New("with --schema, --as takes only biztalk, or its other name naive")
	}
	if name := firstSet(c, "repair", "pad", "strict"); name != "" && (c.IsSet("as") || c.Command.Name == "diff") {
		return nil, nil, fmt.Errorf("BizTalk repairs nothing, so --%s does not apply", name)
	}
	parts, files, err := loadParts(c)
	parts.Naive = c.IsSet("as")
	return &parts, files, err
}

// normalizingSchema gives the options their schemas, if any, and returns the names of their files.
func normalizingSchema(c *cli.Context, o *normalize.Options) (files []string, err error) {
	switch {
	case !usesSchema(c) && c.IsSet("root"):
		return nil, errors.New("--root needs --schema")
	case !usesSchema(c):
		return nil, nil
	case makesTables(c):
		o.Schema, files, err = readingSchema(c)
		return files, err
	}
	if name := firstSet(c, append(namesOf(writingFlags(), "to-newline", "to-encoding"), "to-header", "raw")...); name != "" {
		return nil, fmt.Errorf("the output keeps the schema's layout, so --%s does not apply; --to-newline and --to-encoding do, and --table or --split makes tables of its records", name)
	}
	if o.Schema, files, err = readingSchema(c); err != nil {
		return nil, err
	}
	return files, o.Schema.ValidateTarget(o.Target)
}

// loadParts also returns the names of the schemas' files.
func loadParts(c *cli.Context) (parts schema.Parts, files []string, err error) {
	if !c.IsSet("schema") {
		return parts, nil, errors.New("--header-schema, --trailer-schema, --validate and --envelope need --schema")
	}
	load := func(flag, root string) (s *schema.Schema) {
		if c.IsSet(flag) && err == nil {
			files = append(files, c.String(flag))
			s, err = schema.LoadFile(c.Context, c.String(flag), root)
		}
		return s
	}
	parts = schema.Parts{Body: load("schema", c.String("root")), Header: load("header-schema", ""), Trailer: load("trailer-schema", "")}
	parts.Validate = c.Bool("validate")
	return parts, files, err
}

// refuseOthers names a flag that is set, but that a schema leaves nothing to do.
func refuseOthers(c *cli.Context, flags []cli.Flag, heeded ...string) error {
	return refuseIgnored(c, "the schema describes the file", namesOf(flags, heeded...)...)
}
