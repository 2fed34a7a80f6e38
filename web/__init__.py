"""The playground: a static site that runs Tracer in the browser. See docs/playground.md."""
