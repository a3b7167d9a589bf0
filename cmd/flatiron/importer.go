package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/parse/importer"
)

const packageCategory = "SSIS packages"

func importerChoices() string {
	return strings.Join(importer.Names(), ", ") + ", or a .dtsx or .conmgr file"
}

func retainNullsFlag() cli.Flag {
	return &cli.BoolFlag{Category: packageCategory, Name: "retain-nulls", Usage: "the SSIS data flow loads empty values as NULL, which a .conmgr file does not show"}
}

func managerFlag() cli.Flag {
	return &cli.StringFlag{Category: packageCategory, Name: "manager", Usage: "use the SSIS package's flat-file connection manager `NAME`"}
}

// importerNamed resolves the value of a flag to an importer or an SSIS package.
func importerNamed(c *cli.Context, flag string) (*importer.Importer, error) {
	name := c.String(flag)
	found, known := importer.Lookup(name)
	switch {
	case c.IsSet("manager") && packageFiles(c, flag) == nil:
		return nil, fmt.Errorf("--manager needs an SSIS package after --%s", flag)
	case c.Bool("retain-nulls") && packageFiles(c, flag) == nil:
		return nil, fmt.Errorf("--retain-nulls needs an SSIS package after --%s", flag)
	case known:
		return found, nil
	}
	if strings.EqualFold(name, "biztalk") {
		return nil, fmt.Errorf("--%s biztalk: BizTalk reads a file by its schema, so give --schema to parse or diff", flag)
	}
	file, err := os.Open(name)
	if errors.Is(err, os.ErrNotExist) && filepath.Ext(name) == "" {
		return nil, fmt.Errorf("--%s %s: no such importer; use %s, or an SSIS .dtsx or .conmgr file", flag, name, strings.Join(importer.Names(), ", "))
	}
	if err != nil {
		return nil, inFile{name, err}
	}
	defer file.Close()
	if found, err = importer.LoadPackage(file, c.String("manager")); err != nil {
		return nil, inFile{name, err}
	}
	if c.Bool("retain-nulls") {
		return found.RetainingNulls(), nil
	}
	return found, nil
}

// packageFiles lists the SSIS package that a flag names, if it names one.
func packageFiles(c *cli.Context, flag string) []string {
	name := c.String(flag)
	if _, known := importer.Lookup(name); known || name == "" {
		return nil
	}
	return []string{name}
}

// targetImporter is nil unless --to names one.
func targetImporter(c *cli.Context) (*importer.Importer, error) {
	if firstSet(c, "to", "manager", "retain-nulls") == "" {
		return nil, nil
	}
	return importerNamed(c, "to")
}
