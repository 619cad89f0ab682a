#nullable enable

namespace Tickwire
{
    // `tickwire-client schema --csharp` writes structs that implement these.

    /// <summary>A struct that can be read from a <see cref="Value"/>, and written as one.</summary>
    public interface IValue
    {
        void Read(Value value);
        void Write(ValueWriter writer);
    }

    /// <summary>A struct that holds only numbers at fixed places, and so can be in a column.</summary>
    public interface IFlat
    {
        /// <summary>Adds each of this instance's numbers.</summary>
        void Describe(Layout layout);
    }

    public interface IComponent : IValue
    {
        string ComponentName { get; }
    }

    public interface ICommand : IValue
    {
        string CommandName { get; }
    }

    /// <summary>The game's each_tick command.</summary>
    public interface IInput : ICommand
    {
    }

    public interface IEvent : IValue
    {
        string EventName { get; }
    }

    /// <summary>What a player brings when it joins.</summary>
    public interface IJoinData : IValue
    {
    }
}
