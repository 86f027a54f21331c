"""From a workflow's config to its jobs."""
