"""The xl-kmeans command. Nothing heavy is imported until a command needs it."""
