"""What pages and commands share: typed settings, settings to results, the upload store."""
