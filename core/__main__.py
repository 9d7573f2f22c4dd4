try:
    from .cli.main import main

    main()
except KeyboardInterrupt:  # before a command has begun, so there is nothing to save
    raise SystemExit(130) from None
