package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/flatiron/flatiron/compare/importer"
)

func managerFlag() cli.Flag {
	return &cli.StringFlag{Name: "manager", Usage: "use the SSIS package's flat-file connection manager `NAME`"}
}

// importerNamed resolves the value of a flag to an importer or an SSIS package.
func importerNamed(c *cli.Context, flag string) (*importer.Importer, error) {
	name := c.String(flag)
	if found, ok := importer.Lookup(name); ok && c.IsSet("manager") {
		return nil, fmt.Errorf("--manager needs an SSIS package, but --%s names %s", flag, found.Name())
	} else if ok {
		return found, nil
	}
	file, err := os.Open(name)
	if errors.Is(err, os.ErrNotExist) && filepath.Ext(name) == "" {
		return nil, fmt.Errorf("--%s %s: no such importer; use %s, or an SSIS .dtsx or .conmgr file", flag, name, strings.Join(importer.Names(), ", "))
	}
	if err != nil {
		return nil, inFile{name, err}
	}
	defer file.Close()
	found, err := importer.LoadPackage(file, c.String("manager"))
	if err != nil {
		return nil, inFile{name, err}
	}
	return found, nil
}
