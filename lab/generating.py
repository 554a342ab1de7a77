"""The former name of `lab.random_scenes`."""

from lab.random_scenes import random_scene as random_scene
