library_sources += files('blend.c', 'inputs.c', 'renderer.c', 'scene.c', 'sound.c', 'words.c')
